"""An analysis to bound SQL, and to its lines. `lines.work_out` is the way in, and the templates are in ../sql."""
