"""The prompts that ship rendered: the router's phrases, the keys and the default routes' names."""

from brogue.dialogue.script import KEY_NAMES, key_prompt, phrases, route_prompts
from brogue.dialogue.settings import PromptSettings
from brogue.routing.routes_file import load_routes
from brogue.speech.prompts import SHIPPED_FOLDER, SHIPPED_VOICE, file_name
from brogue.speech.synthesis import render


def write_prompts() -> None:
    """Renders those that are missing, and deletes those that nothing says any more."""
    prompts = [
        *phrases(PromptSettings()).values(),
        *map(key_prompt, KEY_NAMES),
        *route_prompts(load_routes()),
    ]
    texts = {SHIPPED_FOLDER / file_name(SHIPPED_VOICE, each.text): each.text for each in prompts}
    render(SHIPPED_VOICE, {path: text for path, text in texts.items() if not path.is_file()})
    for path in set(SHIPPED_FOLDER.iterdir()) - set(texts):
        path.unlink()


if __name__ == "__main__":
    write_prompts()
