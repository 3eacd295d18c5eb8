// The engine's types, which `web/build` generates from the Rust ones, and the calls that a worker takes.

import type * as engine from "../../generated/engine";

export type * from "../../generated/engine";

export type Side = keyof engine.SideFields;

export type Method =
  "run" | "exportFile" | "explain" | "trace" | "fit" | "variableStats" | "tune" | "solve" | "filesWithValues";
export type RequestOf<M extends Method> = Parameters<(typeof engine)[M]>[0];
export type ResponseOf<M extends Method> = ReturnType<(typeof engine)[M]>;
export type Reply<T> = { value: T } | { problem: engine.Problem };
/** How much of a run is done, from 0 to 1, or how far a search has come. */
export type Progress = number | engine.Search;
export type OnProgress = (progress: Progress) => void;
