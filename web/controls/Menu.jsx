import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** A button that unfolds a list of buttons. @param {{label: string, children: import("preact").ComponentChildren}} props */
export function Menu({ label, children }) {
  const menu = useRef(/** @type {any} */ (null));
  const [open, setOpen] = useState(false);
  useLayoutEffect(() => {
    if (!open) return;
    const listening = new AbortController();
    const options = { signal: listening.signal };
    const [opener, items] = menu.current.children;
    const close = () => {
      opener.focus();
      setOpen(false);
    };
    const closeIfOutside = (/** @type {Event} */ event) => menu.current.contains(event.target) || setOpen(false);
    for (const type of ["pointerdown", "focusin"]) document.addEventListener(type, closeIfOutside, options);
    document.addEventListener("keydown", (event) => event.key === "Escape" && close(), options);
    items.addEventListener("click", close, options);
    return () => listening.abort();
  }, [open]);
  return (
    <div class="menu" ref={menu}>
      <button type="button" class="quiet" aria-expanded={open} onClick={() => setOpen(!open)}>
        {label}
      </button>
      <div class="menu-items" hidden={!open}>
        {children}
      </div>
    </div>
  );
}
