sources:
  catalog: {type: push, recreate_writers: [admin]}
