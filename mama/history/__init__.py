"""Why a record is there, how it is used, and what will be needed next. Internal."""
