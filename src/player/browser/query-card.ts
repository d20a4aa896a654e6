import { type CardSection, getSafeUrl, type QueryResult } from '../../world/interaction/query.ts';
import { appendElement } from './dom.ts';
import { setIcon } from './icons.ts';

function addDetails(parent: HTMLElement, { facts, link }: CardSection): void {
  const href = link === undefined ? undefined : getSafeUrl(link);
  const list = appendElement(parent, 'dl');
  // A URL that may not be opened is shown as text.
  for (const [label, value] of link && !href ? [...facts, ['Link', link]] : facts) {
    appendElement(list, 'dt', { textContent: label });
    appendElement(list, 'dd', { textContent: value });
  }
  if (!href) return;
  const { host, pathname } = new URL(href);
  const textContent = host + pathname.replace(/\/$/, '');
  appendElement(parent, 'a', { href, textContent, title: href, target: '_blank', rel: 'noopener noreferrer' });
}

/** Shows the result of a query. */
export class QueryCard {
  private readonly element: HTMLElement;

  constructor(parent: HTMLElement) {
    this.element = appendElement(parent, 'section', {
      className: 'answer',
      ariaLabel: 'Query',
      ariaLive: 'polite',
      hidden: true,
    });
  }

  show(card: QueryResult | undefined): void {
    const { element } = this;
    element.replaceChildren();
    element.hidden = !card;
    if (!card) return;
    const header = appendElement(element, 'header');
    appendElement(header, 'h2', { textContent: card.title });
    setIcon(appendElement(header, 'button', { onclick: () => this.show(undefined) }), 'close', 'Close');
    if (card.kind) appendElement(element, 'p', { className: 'kind', textContent: card.kind });
    addDetails(element, card);
    if (card.room === undefined) return;
    appendElement(element, 'h3', { textContent: /^\d/.test(card.room) ? `Room ${card.room}` : card.room });
    for (const occupant of card.occupants) {
      appendElement(element, 'h4', { textContent: occupant.title });
      addDetails(element, occupant);
    }
  }
}
