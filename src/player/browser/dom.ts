/** Appends an element. It sets properties instead of parsing HTML, so text stays text. */
export function appendElement<K extends keyof HTMLElementTagNameMap>(
  parent: Element,
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
): HTMLElementTagNameMap[K] {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}
