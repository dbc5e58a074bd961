export const element = <E extends HTMLElement = HTMLElement>(id: string): E =>
  document.getElementById(id) as E;

export const input = (id: string): HTMLInputElement => element(id);

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), properties);
}

let fading: ReturnType<typeof setTimeout> | undefined;

/** Shows a message over the map. An error stays until it is dismissed. */
export function tell(message: string | Error): void {
  const notice = element("notice");
  const isError = message instanceof Error;
  element("message").textContent = isError ? message.message : message;
  notice.classList.toggle("bad", isError);
  notice.hidden = false;
  clearTimeout(fading);
  if (!isError) fading = setTimeout(dismiss, 3000 + 50 * message.length);
}

export function dismiss(): void {
  element("notice").hidden = true;
}
