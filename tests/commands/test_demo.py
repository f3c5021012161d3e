from tests.support.service import Service


def test_each_call_makes_a_course_with_accounts_of_its_own(tmp_path):
    with Service(tmp_path) as service:
        demos = [service.demo(students=2), service.demo(students=1)]
        service.start()
        assert [len(demo["students"]) for demo in demos] == [2, 1]
        assert len({demo["instructor"]["password"] for demo in demos}) == 2
        for demo in demos:
            for account in (demo["instructor"], *demo["students"]):
                client = service.client(account)
                assert client.call("GET", "me/")["username"] == account["username"]
                courses = client.call("GET", "courses/")["results"]
                assert [course["id"] for course in courses] == [demo["course"]]
