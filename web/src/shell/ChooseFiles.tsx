import { useRef } from "preact/hooks";
import { bring } from "../state/bring";

export function ChooseFiles({ label }: { label: string }) {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    void bring([...(currentTarget.files ?? [])]);
    // Or the same file could not be chosen again once it has changed.
    currentTarget.value = "";
  };
  return (
    <>
      <button onClick={() => input.current?.click()}>{label}</button>
      <input ref={input} type="file" multiple hidden onChange={take} />
    </>
  );
}
