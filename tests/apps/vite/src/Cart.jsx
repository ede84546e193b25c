import Chip from "@mui/material/Chip";

export function Cart({ items }) {
  return (
    <div className="cart">
      {items.map((item) => (
        <p key={item}>{item}</p>
      ))}
      <span className="total p-4">Total 42</span>
      <Chip label="Free delivery" />
    </div>
  );
}
