import { hydrateRoot } from "react-dom/client";
import { Page } from "./Page";

window.mismatches = [];
console.error = (message) => window.mismatches.push(`${message}`);
hydrateRoot(document, <Page />, { onRecoverableError: console.error });
