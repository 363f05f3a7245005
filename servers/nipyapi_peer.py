"""The benchmark's jobs, as a user of nipyapi would write them.

    nipyapi_peer.py URL GROUP_ID upload FOLDER
    nipyapi_peer.py URL GROUP_ID set '{"processor name": {"property": "value"}}'

It prints the seconds that the job took, without Python's start and the imports.
"""

import json
import sys
import time
from pathlib import Path

import nipyapi

url, group_id, job, argument = sys.argv[1:]
nipyapi.config.nifi_config.host = url + "/nifi-api"
start = time.perf_counter()

if job == "upload":
    parent = nipyapi.canvas.get_process_group(group_id, "id")
    for file in sorted(Path(argument).iterdir()):
        nipyapi.versioning.import_process_group_definition(parent, file_path=str(file))
else:
    wanted = json.loads(argument)
    for processor in nipyapi.canvas.list_all_processors(group_id):
        values = wanted.get(processor.component.name, {})
        if not values.items() <= processor.component.config.properties.items():
            update = nipyapi.nifi.ProcessorConfigDTO(properties=values)
            nipyapi.canvas.update_processor(processor, update, refresh=False)

print(time.perf_counter() - start)
