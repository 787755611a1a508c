"""Published models, fetched by name from the Hugging Face hub."""

from collections.abc import Sequence
from pathlib import Path

from brogue.errors import BrogueError


def download(repository: str, files: Sequence[str]) -> Path:
    """The local folder that holds `files`. The hub's client resumes, locks and shows progress."""
    import huggingface_hub as hub

    for name in files:
        path = hub.try_to_load_from_cache(repository, name)
        if not isinstance(path, str):
            try:
                # This fails at once without a network, where the download retries for long.
                hub.get_hf_file_metadata(hub.hf_hub_url(repository, name))
                path = hub.hf_hub_download(repository, name)
            except Exception as error:  # The client passes on its HTTP library's own errors.
                raise BrogueError(
                    f"cannot download {repository} from huggingface.co ({type(error).__name__}). "
                    "It is needed once: connect to the network and retry, "
                    "or copy the cache folder from a machine that has it."
                ) from error
        folder = Path(path).parents[len(Path(name).parts) - 1]
    return folder
