@param String address
@if(address != null)
  <p class="more"><a href="${address}" rel="next">Next page</a></p>
@endif
