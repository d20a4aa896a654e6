import { javascript } from '@codemirror/lang-javascript';
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { tags } from '@lezer/highlight';
import { hasExtension } from '../../base/files.ts';
import { isModule } from '../../catalog/sources.ts';

const KEYWORDS =
  /^(def|end|include|cinclude|vardef|meval|int|float|double|void|char|unsigned|const|static|if|else|for|while|do|return|break|continue|switch|case)$/;

/**
 * Highlights comments, numbers, directives and keywords in UniGrafix, C and data files. UniGrafix has comments in
 * braces.
 */
function createCLikeLanguage(hasBraceComments: boolean): Extension {
  return StreamLanguage.define({
    startState: () => ({ depth: 0, inBlock: false, startsStatement: true }),
    token(stream, state) {
      if (!state.inBlock && state.depth === 0 && stream.eatSpace()) return null;
      if (state.inBlock || (state.depth === 0 && stream.match('/*'))) {
        state.inBlock = !stream.match(/.*?\*\//);
        if (state.inBlock) stream.skipToEnd();
        return 'comment';
      }
      if (hasBraceComments && (state.depth > 0 || stream.peek() === '{')) {
        const character = stream.next();
        state.depth += Number(character === '{') - Number(character === '}');
        return 'comment';
      }
      if (stream.match(/\/\/.*|#\s.*/)) return 'comment';
      const startsStatement = state.startsStatement;
      state.startsStatement = false;
      if (stream.match(/#\w+|\$/)) return 'meta';
      if (stream.match(/(\d+\.?\d*|\.\d+)(e[-+]?\d+)?/i)) return 'number';
      if (hasBraceComments && stream.match(/-[tsrmM][xyzav34]\b/)) return 'propertyName';
      if (!stream.match(/[\p{L}_][\p{L}\d_]*/u)) {
        state.startsStatement = stream.next() === ';';
        return null;
      }
      state.startsStatement = stream.current() === 'meval';
      return KEYWORDS.test(stream.current()) || (hasBraceComments && startsStatement) ? 'keyword' : null;
    },
  });
}

const HIGHLIGHTING = syntaxHighlighting(
  HighlightStyle.define([
    { tag: [tags.keyword, tags.meta], color: 'var(--code-keyword)' },
    { tag: [tags.number, tags.bool], color: 'var(--code-number)' },
    { tag: tags.string, color: 'var(--code-string)' },
    { tag: [tags.propertyName, tags.function(tags.variableName), tags.typeName], color: 'var(--code-name)' },
    { tag: tags.comment, color: 'var(--faint)', fontStyle: 'italic' },
  ]),
);

export function getLanguage(path: string): Extension {
  return [
    isModule(path) ? javascript({ typescript: true }) : createCLikeLanguage(hasExtension(path, '.ug', '.def')),
    HIGHLIGHTING,
  ];
}
