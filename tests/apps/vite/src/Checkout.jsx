import { Cart } from "./Cart.jsx";

export function Checkout() {
  return (
    <section className="m-16">
      <h1>Checkout</h1>
      <Cart items={["Kettle", "Mug"]} />
    </section>
  );
}
