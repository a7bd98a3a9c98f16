import { PackageOpen, PackagePlus } from "lucide-react";
import { canExtract, extract, inlining } from "../changes/reusing";
import { isConsideration, isDecider, partUsedAt } from "../document/namedParts";
import type { Path } from "../document/paths";
import { LinkButton } from "../fields/inputs";
import { edit } from "../state/previews";
import { useDocument } from "../state/store";

/** Extracts what is selected into the library, or writes out the part that it uses. */
export function ReuseButton({ path }: { path: Path }) {
  const root = useDocument();
  if ((isConsideration(path) || isDecider(path)) && partUsedAt(root, path))
    return (
      <LinkButton icon={PackageOpen} onClick={() => edit(inlining(path))}>
        Inline
      </LinkButton>
    );
  if (!canExtract(root, path)) return null;
  return (
    <LinkButton icon={PackagePlus} onClick={() => extract(path)}>
      Extract
    </LinkButton>
  );
}
