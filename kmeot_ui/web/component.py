"""Mounts one of the modules in assets/js as a Streamlit component."""

from typing import Any

import streamlit as st

from .server import scripts_path

# It is passed as text, and cannot import by a relative path.
_LOADER = """
export default function (component) {
  const say = (words) => {
    const notice = Object.assign(document.createElement("p"), { textContent: words });
    Object.assign(notice, { className: "kmeot-notice", role: "alert" });
    component.parentElement.replaceChildren(notice);
  };
  import(new URL(component.data.module, location.href).href).then(
    (module) => module.mount(component),
    (error) => {
      say("The app's scripts could not be loaded. Reload the page. If that does not help, "
        + "ask whoever runs the server whether its proxy passes on the addresses under api/.");
      console.error(error);
    },
  ).catch((error) => {
    say(`This page could not be drawn. ${error.message}`);
    throw error;
  });
}
"""


def mount(module: str, key: str, data: dict[str, Any], **state: Any) -> Any:
    """Show a module of assets/js, whose exported `mount` gets the `data`."""
    component = st.components.v2.component("kmeot", js=_LOADER, isolate_styles=False)
    return component(key=key, data={"module": f"{scripts_path()}/{module}", **data}, **state)
