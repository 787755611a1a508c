from brogue.lab.code_digest import code_digest, method_files


def modules(method):
    return {path.stem for path in method_files(method)}


def test_a_method_depends_on_what_it_imports_or_combines_and_no_more():
    assert {"gmm", "gaussians", "lloyd", "posteriors"} <= modules("gmm")  # the last two, lazily
    assert modules("gmm+knn@by=sex") >= modules("gmm") | modules("knn") | {"voting", "two_stage"}
    assert not modules("gmm") & {"knn", "voting", "fuzzy_cca"}
    assert code_digest("gmm") == code_digest("gmm:components=2") != code_digest("knn")
