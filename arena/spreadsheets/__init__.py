"""CSV as spreadsheets save it, and as they can safely open it."""
