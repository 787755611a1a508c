"""The prompts that ship rendered: the router's phrases, the keys and the default routes' names."""

import tempfile
from difflib import SequenceMatcher
from pathlib import Path
from shutil import copyfile

from brogue.api import Router
from brogue.dialogue.script import KEY_NAMES, key_prompt, phrases, route_prompts
from brogue.dialogue.settings import PromptSettings
from brogue.routing.keywords import plain
from brogue.routing.routes_file import load_routes
from brogue.speech.prompts import SHIPPED_FOLDER, SHIPPED_VOICE, file_name
from brogue.speech.synthesis import render

ROUNDS = 4  # Piper says a text differently each time, and some takes are hard to make out


def write_prompts() -> None:
    """Renders again any that the recogniser mishears, and deletes those that nothing says."""
    prompts = [
        *phrases(PromptSettings()).values(),
        *map(key_prompt, KEY_NAMES),
        *route_prompts(load_routes()),
    ]
    texts = {SHIPPED_FOLDER / file_name(SHIPPED_VOICE, each.text): each.text for each in prompts}
    router = Router(recognizer="stock")

    def clarity(take: Path, text: str) -> float:
        heard = router.transcribe(take).text if take.is_file() else ""
        return SequenceMatcher(None, plain(heard), plain(text)).ratio()

    best = {path: clarity(path, text) for path, text in texts.items()}
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            takes = {Path(folder, path.name): path for path in texts if best[path] < 1}
            render(SHIPPED_VOICE, {take: texts[path] for take, path in takes.items()})
            for take, path in takes.items():
                if (score := clarity(take, texts[path])) > best[path]:
                    best[path] = score
                    copyfile(take, path)
    for path in set(SHIPPED_FOLDER.iterdir()) - set(texts):
        path.unlink()


if __name__ == "__main__":
    write_prompts()
