import { createRoot } from "react-dom/client";
import { Checkout } from "./Checkout.jsx";
import "./shop.css";

createRoot(document.querySelector("main")).render(<Checkout />);
