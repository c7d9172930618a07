import numba
import pytest
from numba.core import caching

from sartor.engines.hiero import kernels


@pytest.mark.parametrize("has_cache", [True, False])
def test_a_read_only_install_with_a_read_only_home(tmp_path, monkeypatch, has_cache):
    def refuse(locator):
        raise PermissionError

    def double(number):
        return 2 * number

    for locator in (caching.InTreeCacheLocator, caching.UserWideCacheLocator):
        monkeypatch.setattr(locator, "ensure_cache_path", refuse)  # a mode would not stop root
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    (tmp_path / "file").touch()
    monkeypatch.setenv("SARTOR_CACHE", str(tmp_path / ("cache" if has_cache else "file")))
    double.__module__ = kernels.__name__
    assert kernels.kernel(double)(21) == 42
    assert (bool(list(tmp_path.rglob("*.nbc"))), numba.config.CACHE_DIR) == (has_cache, "")
