import "@shoelace-style/shoelace/dist/shoelace.js";
import "@shoelace-style/shoelace/dist/themes/light.css";

document.querySelector("main").innerHTML = `
  <sl-button onclick="this.nextElementSibling.show()">Dialog</sl-button>
  <sl-dialog label="Size">
    <sl-input data-testid="in-dialog"></sl-input>
    <sl-dropdown hoist>
      <sl-button slot="trigger">Select</sl-button>
      <sl-menu><sl-menu-item>Copy</sl-menu-item><sl-menu-item data-testid="in-select">Large</sl-menu-item></sl-menu>
    </sl-dropdown>
  </sl-dialog>
  <sl-dropdown>
    <sl-button slot="trigger">Menu</sl-button>
    <sl-menu><sl-menu-item>Copy</sl-menu-item><sl-menu-item data-testid="in-menu">Rename</sl-menu-item></sl-menu>
  </sl-dropdown>`;
