/** Line icons as SVG paths in a 24 x 24 view box. */
export const ICONS = {
  play: 'M7 4.5v15l12.5-7.5z',
  pause: 'M8 5v14M16 5v14',
  back: 'M6 5v14M19 5.5v13l-9.5-6.5z',
  forward: 'M18 5v14M5 5.5v13l9.5-6.5z',
  again: 'M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5',
  loop: 'M17 3l3 3-3 3M4 12V9a3 3 0 0 1 3-3h13M7 21l-3-3 3-3M20 12v3a3 3 0 0 1-3 3H4',
  undo: 'M9 14L4 9l5-5M4 9h10.5a5.5 5.5 0 0 1 0 11H11',
  redo: 'M15 14l5-5-5-5M20 9H9.5a5.5 5.5 0 0 0 0 11H13',
  code: 'M8 7l-5 5 5 5M16 7l5 5-5 5',
  gallery: 'M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z',
  directory: 'M3 6a1 1 0 0 1 1-1h5l2 3h9a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1H4a1 1 0 0 1-1-1z',
  download: 'M12 4v11M7.5 10.5L12 15l4.5-4.5M5 20h14',
  more: 'M5 12h.01M12 12h.01M19 12h.01',
  dice: 'M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zM8.3 8.3h.5v.5h-.5zM11.75 11.75h.5v.5h-.5zM15.2 15.2h.5v.5h-.5z',
  frame: 'M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5',
  turn: 'M19 14.3c1.3-.7 2-1.5 2-2.3 0-2.2-4-4-9-4s-9 1.8-9 4 4 4 9 4h2M12 13l3 3-3 3',
  floor: 'M12 4l6 3.5v6L12 17l-6-3.5v-6zM3 20h18',
  ray: 'M3 20h18M4 6l8 14 7-12M15 8h4v4',
  cube: 'M4 8h12v12H4zM4 8l4-4h12v12l-4 4M16 8l4-4',
  evolve:
    'M12 21v-8M12 13c0-4-2.5-6.5-7.5-6.5 0 4.5 2.5 6.5 7.5 6.5zM12 10.5C12 6.5 14.5 4 19.5 4c0 4.5-2.5 6.5-7.5 6.5zM12 13v-2.5',
  walk: 'M13 3.5h.5v1H13zM12.5 8l-1.5 6 3 3v4M11 14l-1 3.5L7.5 21M7 12.5l1.5-3 4-1.5 2 3.5 3 1',
  record: 'M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM12 11a1 1 0 1 0 0 2 1 1 0 0 0 0-2z',
  use: 'M9 9l11 4-4.8 2.2L13 20zM9 3v2M3 9h2M4.6 4.6L6 6M13.4 4.6L12 6M4.6 13.4L6 12',
  query: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 11.5V16.5M12 7.8v.2',
  move: 'M12 3v18M3 12h18M9.5 5.5L12 3l2.5 2.5M9.5 18.5L12 21l2.5-2.5M5.5 9.5L3 12l2.5 2.5M18.5 9.5L21 12l-2.5 2.5',
  clockwise: 'M20 12a8 8 0 1 1-2.5-5.8L20 8.5M20 4v4.5h-4.5',
  key: 'M12 5l7 7-7 7-7-7z',
  plus: 'M12 5v14M5 12h14',
  close: 'M6 6l12 12M18 6L6 18',
} as const;

/** Sets a button's icon and accessible name. */
export function setIcon(button: HTMLButtonElement, icon: keyof typeof ICONS, label: string): HTMLButtonElement {
  if (button.title === label) return button;
  return Object.assign(button, {
    innerHTML: `<svg viewBox="0 0 24 24"><path d="${ICONS[icon]}"/></svg>`,
    title: label,
    ariaLabel: label,
  });
}
