import "bootstrap";
import "bootstrap/dist/css/bootstrap.css";

const menu = (opener, choice) => `
  <div class="dropdown">
    <button class="btn btn-secondary" data-bs-toggle="dropdown">${opener}</button>
    <div class="dropdown-menu">
      <button class="dropdown-item">Copy</button>
      <button class="dropdown-item" data-testid="${choice}">Rename</button>
    </div>
  </div>`;

document.querySelector("main").innerHTML = `
  <p><button class="btn btn-primary" data-bs-toggle="modal" data-bs-target=".modal">Dialog</button></p>
  ${menu("Menu", "in-menu")}
  <div class="modal fade" tabindex="-1"><div class="modal-dialog"><div class="modal-content modal-body">
    <p><input class="form-control" data-testid="in-dialog"></p>
    ${menu("Select", "in-select")}
  </div></div></div>`;
