from tests.http.access import ROLES, Access

ACCESS = {"GET /v1/whoami": Access(ROLES), "GET /healthz": Access(ROLES), "GET /readyz": Access(ROLES)}
