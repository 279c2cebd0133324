"""Why a paper has a subject: the marks in its text, and the reasons where there are none."""
