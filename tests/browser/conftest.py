from tests.browser.fixtures import browser, new_page, page
from tests.browser.sites import built, odd_site, single_file, site

__all__ = ["browser", "built", "new_page", "odd_site", "page", "single_file", "site"]
