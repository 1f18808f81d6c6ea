@import java.util.List
@param List<String> names
@param String chosen
@for(String name : names)
  <option value="${name}" selected="${name.equals(chosen)}">${name}</option>
@endfor
