import { Button, Dialog, DialogContent, Menu, MenuItem, Select, TextField } from "@mui/material";
import { useState } from "react";
import { createRoot } from "react-dom/client";

function App() {
  const [isOpen, setOpen] = useState(false);
  const [menuAt, setMenuAt] = useState(null);
  return (
    <>
      <Button onClick={() => setOpen(true)}>Dialog</Button>
      <Button onClick={({ currentTarget }) => setMenuAt(currentTarget)}>Menu</Button>
      <Menu open={!!menuAt} anchorEl={menuAt} onClose={() => setMenuAt(null)}>
        <MenuItem>Copy</MenuItem>
        <MenuItem data-testid="in-menu">Rename</MenuItem>
      </Menu>
      <Dialog open={isOpen} onClose={() => setOpen(false)}>
        <DialogContent>
          <TextField slotProps={{ htmlInput: { "data-testid": "in-dialog" } }} />
          <Select defaultValue="none">
            <MenuItem value="none">Select</MenuItem>
            <MenuItem value="large" data-testid="in-select">
              Large
            </MenuItem>
          </Select>
        </DialogContent>
      </Dialog>
    </>
  );
}

createRoot(document.querySelector("main")).render(<App />);
