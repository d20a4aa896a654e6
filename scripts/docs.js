// Fills the generated parts of the docs. With --check it only lists the pages that are out of date.
// A part lies between `<!-- params: name -->`, `<!-- file: path -->` or `<!-- api: import -->`, and `<!-- end -->`.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { describeDefault, describeValues, getPlaceholder } from '../dist/catalog/flags.js';
import { CATALOG } from '../dist/catalog/generators.js';
import { toKebabCase } from '../dist/scene/params/generator.js';
import { renderApiReference } from './api.js';

const escapeCell = (text) => text.replaceAll('|', '\\|').replaceAll('<', '&lt;');

/** The formatter lines up the columns of tables, which changes nothing that they say. */
const stripTablePadding = (text) =>
  text.replace(/^\|.*/gm, (row) => row.replace(/ *\| */g, '|').replace(/-{3,}/g, '-'));

const SECTION_GENERATORS = {
  api: renderApiReference,
  async params(name) {
    const rows = Object.entries((await CATALOG[name].load()).default.params).map(([key, { info }]) => {
      const accepted = [getPlaceholder(info), describeValues(info)].filter(Boolean).join(': ');
      return `| \`--${toKebabCase(key)}\` | ${escapeCell(accepted)} | ${describeDefault(info) && `\`${escapeCell(describeDefault(info))}\``} | ${escapeCell(info.doc ?? '')} |`;
    });
    return ['| Parameter | Takes | Default | Meaning |', '|---|---|---|---|', ...rows].join('\n');
  },
  file: async (path) => `\`\`\`${extname(path) === '.ts' ? 'ts' : 'text'}\n${readFileSync(path, 'utf8')}\`\`\``,
};

const pages = readdirSync('docs', { recursive: true })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
for (const page of ['README.md', ...pages]) {
  const currentText = readFileSync(page, 'utf8');
  let text = currentText;
  for (const [section, kind, name] of currentText.matchAll(/<!-- (params|file|api): (\S+) -->[\s\S]*?<!-- end -->/g)) {
    const content = await SECTION_GENERATORS[kind](name);
    text = text.replace(section, () => `<!-- ${kind}: ${name} -->\n${content}\n<!-- end -->`);
  }
  if (stripTablePadding(text) === stripTablePadding(currentText)) continue;
  if (process.argv.includes('--check')) process.exitCode = 1;
  else writeFileSync(page, text);
  console.log(page);
}
