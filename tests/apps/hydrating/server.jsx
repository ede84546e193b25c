import { renderToString } from "react-dom/server";
import { Page } from "./Page";

export const html = `<!doctype html>${renderToString(<Page />)}`;
