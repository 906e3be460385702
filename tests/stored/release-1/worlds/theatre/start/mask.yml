defaults: &paint {colour: red}
object:
  name: Mask
  front: *paint
  worn: 0
