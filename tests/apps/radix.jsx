import * as Dialog from "@radix-ui/react-dialog";
import * as Menu from "@radix-ui/react-dropdown-menu";
import * as Select from "@radix-ui/react-select";
import { createRoot } from "react-dom/client";

createRoot(document.querySelector("main")).render(
  <>
    <Menu.Root>
      <Menu.Trigger>Menu</Menu.Trigger>
      <Menu.Portal>
        <Menu.Content className="sheet">
          <Menu.Item data-testid="in-menu">Rename</Menu.Item>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
    <Dialog.Root>
      <Dialog.Trigger>Dialog</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay style={{ position: "fixed", inset: 0, background: "#0006" }} />
        <Dialog.Content className="sheet centred" aria-describedby={undefined}>
          <Dialog.Title>Size</Dialog.Title>
          <input data-testid="in-dialog" />
          <Select.Root>
            <Select.Trigger>
              <Select.Value placeholder="Select" />
            </Select.Trigger>
            <Select.Portal>
              <Select.Content className="sheet" position="popper">
                <Select.Viewport>
                  <Select.Item value="large" data-testid="in-select">
                    <Select.ItemText>Large</Select.ItemText>
                  </Select.Item>
                </Select.Viewport>
              </Select.Content>
            </Select.Portal>
          </Select.Root>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  </>,
);
