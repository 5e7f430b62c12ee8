"""Evaluates the argument with GitPython's Repo as "repo", and prints its value or the failure's exit code."""
import os
import sys

os.environ["GIT_PYTHON_GIT_EXECUTABLE"] = os.environ["CLIENT_GIT"]

import git


class Progress(git.RemoteProgress):
    def update(self, *_):
        pass


def fetched(infos):
    return [(info.name, info.flags) for info in infos]


repo = git.Repo(".")
try:
    print("ok", eval(sys.argv[1]))
except git.GitCommandError as error:
    print("failed", error.status)
