import { useEffect } from "react";

/** The whole document is React's, as in Next and Remix. */
export function Page() {
  useEffect(() => {
    window.isHydrated = true;
  });
  return (
    <html lang="en">
      <head>
        <title>Shop</title>
      </head>
      <body style={{ margin: 80 }}>
        <button type="button" data-testid="target">
          Buy
        </button>
      </body>
    </html>
  );
}
