from radar_hooks.notes.read import read as read  # OLD NAME
from radar_hooks.notes.restore import restore as restore  # OLD NAME
from radar_hooks.notes.revise import revise as revise  # OLD NAME
from radar_hooks.notes.set_key import set_key as set_key  # OLD NAME
from radar_hooks.notes.versions import list_versions as list_versions  # OLD NAME
from radar_hooks.notes.versions import mark_versions_seen as mark_versions_seen  # OLD NAME
