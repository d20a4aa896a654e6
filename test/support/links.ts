import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The relative links and images of the Markdown pages under `root` whose targets do not exist. */
export function findBrokenLinks(root) {
  const pages = globSync(['*.md', 'docs/**/*.md'], { cwd: root });
  if (!pages.includes(join('docs', 'tutorial.md'))) throw new Error(`${root} has no manual`);
  return pages.flatMap((page) => {
    const prose = readFileSync(join(root, page), 'utf8').replace(/```[\s\S]*?```|`.*?`/g, '');
    const targets = Array.from(prose.matchAll(/(?:\]\(|src=")(?!https?:|#)([^)#"]+)/g), ([, target]) => target);
    return targets
      .filter((target) => !existsSync(join(root, dirname(page), target)))
      .map((target) => `${page}: ${target}`);
  });
}
