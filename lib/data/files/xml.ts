/** XML such as ASDiv's. Each element that holds a problem's text is a record of its attributes and children. */
import { SAXParser } from "sax";
import { InputError } from "../../support/errors.ts";
import { checkLimit, checkNesting, MAX_CELLS } from "../limits.ts";
import { type FileOptions, hasTextColumn } from "./columns.ts";

interface Element {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  readonly content: (string | Element)[];
}

/** Only the standard entities are known. Those that the file declares are never expanded or fetched. */
function parse(text: string, file: string): Element {
  const open: Element[] = [{ name: "", attributes: {}, content: [] }];
  const parser = new SAXParser(true);
  let count = 0;
  parser.onerror = ({ message }) => {
    const cause = message.split("\n")[0].replace(/\.$/, "");
    throw new InputError(
      `${file}, line ${
        parser.line + 1
      }: this is not valid XML (${cause}). Mend it, or fetch the file again if it was cut short.`,
    );
  };
  parser.ondoctype = (declaration) => {
    if (!declaration.includes("<!ENTITY")) return;
    throw new InputError(
      `${file} declares entities, which are never expanded. Write their text in their place.`,
    );
  };
  parser.onopentag = ({ name, attributes }) => {
    checkNesting(file, open.length);
    checkLimit(file, ++count, "elements or more", MAX_CELLS / 2, "Split it into smaller files.");
    const element = { name: name.replace(/^.*:/, ""), attributes, content: [] };
    open.at(-1)!.content.push(element);
    open.push(element);
  };
  parser.onclosetag = () => void open.pop();
  parser.ontext = parser.oncdata = (piece) => void open.at(-1)!.content.push(piece);
  parser.write(text.replace(/^\s+(?=<\?xml)|(?<=^\s*<\?xml[^>]*) encoding=["'][^>]*?["']/g, "")).close();
  return open[0];
}

function childrenOf({ content }: Element): Element[] {
  return content.filter((piece) => typeof piece !== "string");
}

function textOf({ content }: Element): string {
  return content.map((piece) => typeof piece === "string" ? piece : piece.name === "br" ? " " : textOf(piece))
    .join("");
}

function hasOwnText({ content }: Element): boolean {
  return content.some((piece) => typeof piece === "string" && piece.trim() !== "");
}

/** Children of one name make a list. */
function recordOf(element: Element): Record<string, unknown> {
  const tidy = (child: Element): string => textOf(child).replace(/\s*\n\s*/g, " ").trim();
  const fields = [...Map.groupBy(childrenOf(element), ({ name }) => name)]
    .map(([name, found]) => [name, found.length === 1 ? tidy(found[0]) : found.map(tidy)]);
  const own = hasOwnText(element) ? [[element.name, tidy(element)]] : [];
  return Object.fromEntries([...Object.entries(element.attributes), ...fields, ...own]);
}

/** The name of the first element that is a record: it has one child or attribute for the text, or is one of many texts. */
function recordName(element: Element, options: FileOptions): string | undefined {
  const children = childrenOf(element);
  const first = children.find((child) => hasOwnText(child) && hasTextColumn([child.name], options));
  if (first) {
    const isRepeated = children.some((child) => child !== first && child.name === first.name);
    return isRepeated || element.name === "" || Object.keys(first.attributes).length > 1
      ? first.name
      : element.name;
  }
  if (hasTextColumn(Object.keys(element.attributes), options)) return element.name;
  return children.values().map((child) => recordName(child, options)).find((name) => name !== undefined);
}

function elementsNamed(name: string, element: Element): Element[] {
  return element.name === name
    ? [element]
    : childrenOf(element).flatMap((child) => elementsNamed(name, child));
}

/** The innermost element on the way to the first value. Its fields are what a message can offer for the text. */
function firstParent(element: Element): Element {
  const [first] = childrenOf(element);
  return first && childrenOf(first).length > 0 ? firstParent(first) : element;
}

export function xmlRecords(text: string, file: string, options: FileOptions): Record<string, unknown>[] {
  const root = parse(text, file);
  const name = recordName(root, options);
  return (name === undefined ? [firstParent(root)] : elementsNamed(name, root)).map(recordOf);
}
