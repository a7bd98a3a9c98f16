import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** What the YAML view and the diffs share. Its colours are the page's tokens, so it follows the theme. */
export const yamlLook = (label: string) => [
  lineNumbers(),
  yaml(),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": label }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.definition(tags.propertyName), color: "var(--accent-text)" },
      { tag: tags.lineComment, color: "var(--muted)", fontStyle: "italic" },
      { tag: [tags.labelName, tags.typeName], color: "var(--keyword)" },
      { tag: [tags.string, tags.special(tags.string)], color: "var(--number)" },
      { tag: [tags.separator, tags.punctuation, tags.squareBracket, tags.brace], color: "var(--muted)" },
    ]),
  ),
];
