import { useEffect, useEffectEvent, useState } from "react";
import { messageOf } from "./client";

/** The answer to `ask`, which is asked again whenever `key` changes. A late answer to an old key is dropped. */
export function useAnswer<Body>(key: unknown, ask: () => Promise<Body>): { body?: Body; failure?: string } {
  const [result, setResult] = useState<{ key: unknown; body?: Body; failure?: string } | null>(null);
  const asking = useEffectEvent(ask);
  useEffect(() => {
    let isWanted = true;
    asking().then(
      (body) => isWanted && setResult({ key, body }),
      (error) => isWanted && setResult({ key, failure: messageOf(error) }),
    );
    return () => {
      isWanted = false;
    };
  }, [key]);
  return result && result.key === key ? result : {};
}
