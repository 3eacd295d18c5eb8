// A call to the engine that a view makes for itself.

import { useEffect, useState } from "preact/hooks";
import type { EngineClient } from "./client";
import type { Method, Reply, RequestOf, ResponseOf } from "./protocol";

/** Asks again when one of `inputs` changes, and gives the last reply meanwhile only if `keepsLast`. */
export function useReply<M extends Method>(
  client: EngineClient,
  method: M,
  request: RequestOf<M>,
  inputs: unknown[],
  keepsLast = false,
) {
  const [reply, setReply] = useState<Reply<ResponseOf<M>>>();
  useEffect(() => {
    if (!keepsLast) setReply(undefined);
    void client.call(method, request).then((reply) => reply && setReply(reply));
    return () => client.stop();
  }, inputs);
  return reply;
}
