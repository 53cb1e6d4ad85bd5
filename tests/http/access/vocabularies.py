from tests.http.access import ROLES, Access


def code_to_retire(case):
    case.client("admin").ok("POST", "/v1/vocabularies/asset_type/codes", {"code": "scrip"})
    return {"path": {"vocabulary": "asset_type", "code": "scrip"}}


ACCESS = {
    "GET /v1/vocabularies": Access(ROLES - {"monitor"}),
    "POST /v1/vocabularies/{vocabulary}/codes": Access(
        {"admin"}, lambda case: {"path": {"vocabulary": "asset_type"}, "json": {"code": "livestock"}}
    ),
    "DELETE /v1/vocabularies/{vocabulary}/codes/{code}": Access({"admin"}, code_to_retire),
}
