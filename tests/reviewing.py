"""The review server in this process, called as its page calls it."""

from pathlib import Path

from starlette.testclient import TestClient

from facade.results.store import Store
from facade.review.app import make_app
from facade.review.desk import Desk
from facade.review.guard import Guard
from facade.review.photos import Photos

PORT = 8642


class Reviewer:
    def __init__(self, results, photos=None):
        store = Store(Path(results))
        self.desk = Desk(store, Photos(store.path, photos))
        self.desk.publisher.pause = 3600
        self.guard = Guard(make_app(self.desk), PORT)
        self.client = self.stranger()
        self.client.get(self.guard.address(self.guard.token))

    def stranger(self):
        return TestClient(self.guard, f"http://127.0.0.1:{PORT}")

    def cards(self):
        return {card["name"]: card for card in self.client.get("/api/overview").json()["cards"]}

    def open(self, name):
        return self.client.get("/api/photo", params={"name": name}).json()

    def put(self, photo, **more):
        edit = {"folder": str(self.desk.store.path), "revision": photo["revision"]}
        edit |= {"drawing": photo["drawing"]} | more
        return self.client.put("/api/photo", params={"name": photo["name"]}, json=edit)

    def save(self, photo, **more):
        """Returns the figures of the drawing's first wall."""
        response = self.put(photo, **more)
        assert response.status_code == 200, response.text
        photo.update(response.json())
        return next((wall and wall["figures"] for wall in photo["walls"]), None)

    def change_wall(self, name, **changes):
        photo = self.open(name)
        photo["drawing"]["walls"][0].update({"status": "corrected"} | changes)
        return self.save(photo)

    def confirm(self, name):
        check = self.open(name)["walls"][0]["figures"]["check"]
        return self.change_wall(name, status="confirmed", accepted=check)

    def remove_window(self, name):
        photo = self.open(name)
        del photo["drawing"]["objects"][0]
        photo["drawing"]["walls"][0]["status"] = "corrected"
        return self.save(photo)

    def publish(self):
        self.desk.publisher.publish()
