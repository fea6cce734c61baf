from tests.sealing.support import archive, content, original, signing

__all__ = ["archive", "content", "original", "signing"]
