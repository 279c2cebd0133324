def click_through(control):
    """Click, and wait for the next page's scripts: its controls appear before they work."""
    with control.page.expect_navigation():
        control.click()
