"""Measures and deletes a scratch folder, whatever a bot has made of it."""

import os
import stat

from .orders import ENDED, MB, Orders, Verdict

MOST_FILES = 1000


def check_scratch(orders: Orders, unlisted_bytes: int = 0) -> Verdict | None:
    """`unlisted_bytes` are in files that were deleted but are still held."""
    size, files, folders = unlisted_bytes, 0, [orders.scratch]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    files += 1
                    if files > MOST_FILES:
                        return ENDED, f"kept more than {MOST_FILES} files in its scratch folder"
                    try:
                        status = entry.stat(follow_symlinks=False)
                    except FileNotFoundError:
                        continue
                    if stat.S_ISDIR(status.st_mode):
                        folders.append(entry.path)
                    else:
                        size += status.st_size
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            return ENDED, f"hid a part of its scratch folder ({error.strerror})"
    if orders.owns_scratch and size > orders.scratch_mb * MB:
        return ENDED, f"wrote more than {orders.scratch_mb} MB to its scratch folder"
    return None


def delete_scratch(scratch: str) -> None:
    """Unlike `shutil.rmtree`, this copes with unreadable folders and with any depth."""
    folders, lifted = [scratch], 0
    try:
        os.chmod(scratch, 0o700)
        while folders:
            folder = folders.pop()
            for entry in list(os.scandir(folder)):
                if not _is_real_folder(entry):
                    os.unlink(entry.path)
                    continue
                os.chmod(entry.path, 0o700)
                if folder == scratch:
                    folders.append(entry.path)
                else:
                    lifted += 1
                    folders.append(os.path.join(scratch, f"{os.urandom(8).hex()}-{lifted}"))
                    os.rename(entry.path, folders[-1])
            if folder != scratch:
                os.rmdir(folder)
        os.rmdir(scratch)
    except OSError:
        pass  # Already deleted, or left for the next sweep.


def _is_real_folder(entry: os.DirEntry[str]) -> bool:
    is_junction = getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0)
    return entry.is_dir(follow_symlinks=False) and not is_junction
