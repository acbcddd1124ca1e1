// Text from a user's file reaches the page only through `textContent`.

export function element(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

export const input = (id: string): HTMLInputElement => element(id) as HTMLInputElement;

export function textElement(tag: string, text: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text });
}

export function setText(id: string, text: string): void {
  const target = element(id);
  if (target.textContent !== text) target.textContent = text;
}

/** Shows a message until the next one, or a click on it. */
export function say(text: string, kind: "note" | "error" = "note"): void {
  const message = element("message");
  message.textContent = text;
  message.hidden = text === "";
  message.classList.toggle("error", kind === "error");
  message.onclick = () => say("");
}

export function reason(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
