/** By the old command, which works where a page's policy blocks the clipboard API. */
export function copyToClipboard(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return isCopied;
}

/** The files among what was pasted. Office programs add a picture of copied text, which is not one. */
export function pastedFiles(data: DataTransfer | null): File[] {
  const isText = data?.types.includes("text/plain") && data.types.includes("text/html");
  return data && !isText ? [...data.files] : [];
}
