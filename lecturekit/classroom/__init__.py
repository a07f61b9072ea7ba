"""Answer checks, quizzes and the commands that run a class."""
