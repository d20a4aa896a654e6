// Generates the API reference from the declarations and doc comments that the compiler writes to dist/.
// It throws if an export has no description, or if its signature names a type that no entry point exports.
import { globSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { CATALOG } from '../dist/catalog/generators.js';
import { getEntryPoints } from '../dist/node/entry-points.js';

const DIST = join(import.meta.dirname, '../dist');

/** The compiler starts each statement in the first column, after its comment. */
const STATEMENT =
  /^(?:\/\*\*((?:(?!\*\/)[\s\S])*)\*\/\n)?((?:import|export|declare|interface|type) [\s\S]*?)(?=^[^\s}\])>]|(?![\s\S]))/gm;
const DECLARATION = /^(?:export )?(?:declare )?(?:abstract )?(function|const|class|interface|type) (\w+)/;
const HIDDEN_MEMBER = /^( +\/\*\*(?:(?!\*\/)[\s\S])*\*\/\n)? +(private|protected) .*\n|^ +\/\*\* @internal.*\n.*\n/gm;

/** The topic of a declaration is the first whose pattern matches its path in dist/. Topics are listed in this order. */
const TOPICS = [
  ['Scenes and nodes', /^(scene\/graph|scene\/runtime\/fitted|world\/world-scene)/],
  ['Animation and simulation', /^(scene\/anim|math\/(easing|keyframes))/],
  ['Generators and parameters', /^scene\/params/],
  ['Primitives and modelling', /^geometry\/(primitives|polygon)/],
  ['Materials, colours and textures', /^(geometry\/mesh\/(material|texture)|math\/color|formats\/image)/],
  ['Meshes', /^geometry/],
  ['Clips and frames', /^(scene\/runtime|catalog\/summary|world\/(world-clip|placements))/],
  ['Reading and writing', /^(formats|node|catalog|render\/output)/],
  ['Evolution', /^evolution/],
  ['Buildings and portal culling', /^world\/(building|cells|walkable|instance-table)/],
  ['Walking', /^(world\/walking|math\/camera)/],
  ['Interaction', /^world\/(interaction|associations)/],
  ['Physics', /^world\/physics/],
  ['Smoke and heat', /^world\/air/],
  ['Views and geometry conversion', /^(player|render)/],
  ['Mathematics', /^(math|script)/],
  ['Errors, files and limits', /^base/],
];

const modules = new Map();

/** Parses a declaration file into its declarations, imports and exports, each by name. */
function parseModule(path) {
  return modules.getOrInsertComputed(path, () => {
    const module = { declarations: new Map(), imports: new Map(), exports: new Map() };
    for (const [, comment = '', code] of readFileSync(path, 'utf8').matchAll(STATEMENT)) {
      const [, kind, name] = DECLARATION.exec(code) ?? [];
      if (name) {
        const declaration = module.declarations.getOrInsert(name, { name, kind, path, comment: '', code: '' });
        declaration.comment ||= comment;
        declaration.code += code;
        if (code.startsWith('export')) module.exports.set(name, { name });
        continue;
      }
      const [, keyword, names, from] = /^(import|export) (?:type )?\{([^}]*)\}(?: from '(.*)')?/.exec(code) ?? [];
      if (!keyword || (from && !from.startsWith('.'))) continue;
      const source = from && join(dirname(path), from.replace(/\.[jt]s$/, '.d.ts'));
      for (const [, name, alias = name] of names.matchAll(/(?:type )?(\w+)(?: as (\w+))?/g))
        module[`${keyword}s`].set(alias, { name, source });
    }
    return module;
  });
}

/** The declaration that a name refers to inside a file, or undefined if it is not one of the package's. */
function resolveLocal(path, name) {
  const { declarations, imports } = parseModule(path);
  const imported = imports.get(name);
  return declarations.get(name) ?? (imported && resolveExport(imported.source, imported.name));
}

function resolveExport(path, name) {
  const exported = parseModule(path).exports.get(name);
  return (
    exported && (exported.source ? resolveExport(exported.source, exported.name) : resolveLocal(path, exported.name))
  );
}

/** The exports of an entry point, as pairs of public name and declaration. */
export function listExports(specifier) {
  const path = getEntryPoints().get(specifier).path.replace(/\.js$/, '.d.ts');
  return Array.from(parseModule(path).exports.keys(), (name) => [name, resolveExport(path, name)])
    .filter(([, declaration]) => declaration)
    .sort(([a], [b]) => a.localeCompare(b, 'en'));
}

const publicNames = new Map(
  [...getEntryPoints().keys()].flatMap(listExports).map(([name, declaration]) => [declaration, name]),
);

// Members that a higher layer adds to an interface by declaration merging.
for (const path of globSync('**/*.d.ts', { cwd: DIST }).sort()) {
  const pattern = /^declare module '(.*)\.ts' \{\n +interface (\w+) \{\n([\s\S]*?)^ {4}\}/gm;
  for (const [, target, name, members] of readFileSync(join(DIST, path), 'utf8').matchAll(pattern)) {
    const declaration = resolveLocal(join(DIST, dirname(path), `${target}.d.ts`), name);
    declaration.code = declaration.code.replace(/\}\n*$/, `${members.replace(/^ {4}/gm, '')}}\n`);
    declaration.mergedPaths = [...(declaration.mergedPaths ?? []), join(DIST, path)];
  }
}

/** The signature of a declaration without hidden members, and the declarations of the types that it names. */
function getSignature(declaration) {
  const { name, path, mergedPaths = [] } = declaration;
  let code = declaration.code
    .replace(HIDDEN_MEMBER, '')
    .replace(/^export (declare )?|^declare /gm, '')
    .replace(/^(const \w+: (import\(".*?"\)\.)?Generator)<[\s\S]*/, '$1;');
  const paths = [path, ...mergedPaths];
  // An interface that is exported under the name of the one that it extends is shown with the members of both.
  const publicName = publicNames.get(declaration);
  if (code.startsWith(`interface ${name} extends ${publicName} {\n`)) {
    const parent = resolveLocal(path, publicName);
    code = parent.code.replace(HIDDEN_MEMBER, '').replace(/^export |\}\n*$/g, '') + code.slice(code.indexOf('\n') + 1);
    paths.push(parent.path);
  }
  const references = new Set();
  code = code.replace(/\/\*\*[\s\S]*?\*\/|(?:import\("(.*?)\.ts"\)\.)?\b(\w+)\b/g, (match, source, word) => {
    if (!word || (word !== name && !/^[A-Z]/.test(word))) return match;
    const target = source
      ? resolveExport(join(dirname(path), `${source}.d.ts`), word)
      : paths.map((candidate) => resolveLocal(candidate, word)).find(Boolean);
    if (target && target.kind !== 'const' && target !== declaration) references.add(target);
    return publicNames.get(target) ?? word;
  });
  return { code: code.replace(/^( {4})+/gm, (indent) => ' '.repeat(indent.length / 2)).trim(), references };
}

/** The types that a declaration names and users cannot import, under that name or as a public subtype with that name. */
export function findUnexportedTypes(declaration) {
  const isPublic = (target) =>
    publicNames.has(target) ||
    publicNames.entries().some(([{ code }, name]) => name === target.name && code.includes(` extends ${name} {`));
  return [...getSignature(declaration).references].filter((target) => !isPublic(target));
}

function renderExport([name, declaration]) {
  const description = declaration.comment.replace(/^\s*\* ?/gm, '').trim();
  const unexported = findUnexportedTypes(declaration).map((target) => target.name);
  if (!description) throw new Error(`The export ${name} has no doc comment (${declaration.path}).`);
  if (unexported.length > 0)
    throw new Error(`The export ${name} names ${unexported.join(', ')}, which is not exported.`);
  return `### ${name}\n\n${description}\n\n\`\`\`typescript\n${getSignature(declaration).code}\n\`\`\``;
}

function renderByTopic(specifier) {
  const getTopic = ([, { path }]) =>
    TOPICS.find(([, pattern]) => pattern.test(relative(DIST, path).replaceAll(sep, '/')));
  const groups = Map.groupBy(listExports(specifier), getTopic);
  if (groups.has(undefined)) throw new Error(`No topic matches ${groups.get(undefined)[0][1].path}.`);
  const topics = TOPICS.filter((topic) => groups.has(topic));
  const contents = topics.map(
    ([title]) => `- [${title}](#${title.toLowerCase().replaceAll(',', '').replaceAll(' ', '-')})`,
  );
  const sections = topics.flatMap((topic) => [`## ${topic[0]}`, ...groups.get(topic).map(renderExport)]);
  return [...(topics.length > 3 ? [contents.join('\n')] : []), ...sections].join('\n\n');
}

/** The reference of one entry point or, for `generators`, of every generator's entry points. */
export function renderApiReference(name) {
  if (name !== 'generators') return renderByTopic(name);
  const specifiers = [...getEntryPoints().keys()].filter((specifier) =>
    Object.hasOwn(CATALOG, specifier.split('/')[1]),
  );
  return specifiers
    .sort()
    .flatMap((specifier) => [
      `## ${specifier}`,
      `See [the generator's page](../generators/${specifier.split('/')[1]}.md).`,
      ...listExports(specifier).map(renderExport),
    ])
    .join('\n\n');
}
